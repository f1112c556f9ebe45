<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pigeonhole-test-support</artifactId>
  <description>Child JVMs for the tests that cross processes.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
