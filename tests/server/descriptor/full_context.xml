<?xml version="1.0" encoding="UTF-8"?>
<Context crossContext="true" cookies="false" useHttpOnly="false" sessionCookieName="CART"
         sessionCookiePath="/" sessionCookieDomain="shop.example"
         sessionCookiePathUsesTrailingSlash="true" allowCasualMultipartParsing="true"
         preemptiveAuthentication="true" useRelativeRedirects="false" alwaysAccessSession="true">
  <Parameter name="sign" value="Café"/>
  <Environment name="limit" type="java.lang.Integer" value="7"/>
  <Resource name="jdbc/shop" type="javax.sql.DataSource" url="jdbc:h2:mem:shop" maxTotal="4"/>
  <ResourceLink name="jdbc/all" global="jdbc/shared" type="javax.sql.DataSource"/>
  <CookieProcessor sameSiteCookies="strict" partitioned="true"/>
  <Valve className="org.apache.catalina.valves.RemoteCIDRValve" allow="127.0.0.0/8, ::1"/>
</Context>
