<?xml version="1.0" encoding="UTF-8"?>
<!-- One server under two names: the TCK asks for "https" where it needs that port. -->
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <group qualifier="cattery" default="true">
    <container qualifier="http" default="true">
      <configuration>
        <property name="url">${cattery.http}</property>
      </configuration>
    </container>
    <container qualifier="https">
      <configuration>
        <property name="url">${cattery.https}</property>
      </configuration>
    </container>
  </group>
</arquillian>
