<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>pigeonhole-jmh</artifactId>
  <description>Benchmarks, and the comparison with peers.</description>

  <dependencies>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-mailbox</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-test-support</artifactId>
    </dependency>
  </dependencies>
</project>
