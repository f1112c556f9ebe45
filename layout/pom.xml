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
    <maven.compiler.release />
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- No annotation silences javac about sun.misc.Unsafe. An option does, if javac is forked and has no release. -->
          <fork>true</fork>
          <executable>${java.home}/bin/javac</executable>
          <compilerArgs combine.children="append">
            <arg>-J-XX:VMOptionsFile=${project.basedir}/../.mvn/jvm.config</arg>
            <arg>-XDignore.symbol.file</arg>
            <arg>-Xlint:-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.11.2</version>
        <configuration>
          <release>17</release>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
