<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pigeonhole-layout</artifactId>
  <description>The bytes of a mailbox and the protocol on them. Not an API.</description>

  <properties>
    <no.source.jars>false</no.source.jars>
  </properties>
</project>
