<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1">
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>API</web-resource-name>
      <url-pattern>/api/*</url-pattern>
    </web-resource-collection>
    <auth-constraint><role-name>**</role-name></auth-constraint>
  </security-constraint>
  <login-config><auth-method>BASIC</auth-method></login-config>
  <security-role><role-name>staff</role-name></security-role>
  <security-role><role-name>manager</role-name></security-role>
</web-app>
