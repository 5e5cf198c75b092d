<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1">
  <filter>
    <filter-name>wicket</filter-name>
    <filter-class>org.apache.wicket.protocol.http.WicketFilter</filter-class>
    <init-param>
      <param-name>applicationClassName</param-name>
      <param-value>guestbook.GuestbookApplication</param-value>
    </init-param>
  </filter>
  <filter-mapping><filter-name>wicket</filter-name><url-pattern>/*</url-pattern></filter-mapping>
</web-app>
