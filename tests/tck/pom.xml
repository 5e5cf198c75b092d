<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the Servlet TCK against a server that is already up. scripts/tck starts both. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>cattery</groupId>
  <artifactId>tck</artifactId>
  <version>0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>jakarta.servlet.tck</groupId>
      <artifactId>servlet-tck-runtime</artifactId>
      <version>6.1.2</version>
    </dependency>
    <!-- The signature test checks this jar, which is the one that the server ships. -->
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.1.0</version>
    </dependency>
    <!-- The TCK packs it into its WARs. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.18</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.15.0</version>
        <configuration>
          <compilerArgs>
            <arg>-Xlint:all,-path</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <dependenciesToScan>jakarta.servlet.tck:servlet-tck-runtime</dependenciesToScan>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <argLine>
            -Djavax.net.ssl.keyStore=client.p12 -Djavax.net.ssl.keyStorePassword=changeit
            -Djavax.net.ssl.trustStore=trusted.p12 -Djavax.net.ssl.trustStorePassword=changeit
          </argLine>
          <systemPropertyVariables>
            <servlet.tck.support.http2Push>false</servlet.tck.support.http2Push>
            <logical.hostname.servlet>localhost</logical.hostname.servlet>
            <sigTestClasspath>${cattery.api}:${project.build.directory}/jimage/java.base</sigTestClasspath>
            <jimage.dir>${project.build.directory}/jimage</jimage.dir>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
