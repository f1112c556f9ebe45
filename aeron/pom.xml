<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pigeonhole-aeron</artifactId>
  <description>Carries a mailbox or a topic to another host, on Aeron.</description>

  <properties>
    <no.source.jars>false</no.source.jars>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-mailbox</artifactId>
    </dependency>
    <dependency>
      <groupId>io.aeron</groupId>
      <artifactId>aeron-driver</artifactId>
      <version>${aeron.version}</version>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-test-support</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.pigeonhole.aeron</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${adapter.flags}</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
