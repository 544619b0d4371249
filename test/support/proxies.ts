import { start } from "./home.ts";

export const PROXIES = {
  nginx: (home, from, to) => {
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
    home.write(
      "nginx.conf",
      `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary.join(" ")}
       server { listen 127.0.0.1:${from}; location / { proxy_pass http://127.0.0.1:${to}; } } }`,
    );
    start("/usr/sbin/nginx", ["-p", home.root, "-c", "nginx.conf", "-e", "stderr"]);
  },
  caddy: (home, from, to) => {
    home.write("Caddyfile", `{\nadmin off\n}\n:${from} {\nbind 127.0.0.1\nreverse_proxy 127.0.0.1:${to}\n}\n`);
    start("caddy", ["run"], { cwd: home.root, env: { XDG_CONFIG_HOME: home.root, XDG_DATA_HOME: home.root } });
  },
};
