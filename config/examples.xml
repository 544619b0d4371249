<!-- Three feeds that work offline. Edit them, or delete this file and examples/ once you have your own. -->
<feeds xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:noNamespaceSchemaLocation="infoscraper.xsd">

  <!-- A rule here applies to every feed of this file. -->
  <keyword flag="★">SQLite</keyword>

  <!-- No patterns: the list is detected. For a live page, write <web url="https://…"/> in place of <file>. -->
  <feed id="blog">
    <file path="examples/blog.html" url="https://example.org/blog/"/>
  </feed>

  <!-- A daily comic. The page keeps its address, and each new picture is a new item. -->
  <feed id="comic" schedule="0 7 * * *">
    <file path="examples/comic.html" url="https://example.org/comic/"/>
    <item start="BEGIN STRIP -->" end="&lt;!-- END STRIP" bounds="none">
      <field name="title" regex='alt="(.*?)"'/>
    </item>
  </feed>

  <!-- A text newsletter in two levels: parts, and the stories in them.
       For live mail, add a <mailbox> and write <mail from="…"/> in place of <file>. -->
  <feed id="weekly">
    <file path="examples/weekly.eml"/>
    <section start="^IN THIS ISSUE$" end="^To unsubscribe" bounds="none">
      <cut start="^--- SPONSOR" end="^--- END"/>
      <item start="^== (?&lt;category>.+) ==$">
        <item start="^\* (?&lt;title>.+)$" bounds="none"/>
      </item>
    </section>
    <exclude>Your Feedback is Important</exclude>
    <fold after="600"/>
  </feed>
</feeds>
