<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pigeonhole-micrometer</artifactId>
  <description>Micrometer meters for mailboxes, services and topics.</description>

  <properties>
    <no.source.jars>false</no.source.jars>
    <micrometer.version>1.18.0</micrometer.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-mailbox</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-test-support</artifactId>
    </dependency>
  </dependencies>
</project>
