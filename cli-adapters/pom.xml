<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pigeonhole</groupId>
    <artifactId>pigeonhole-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pigeonhole-cli-adapters</artifactId>
  <description>The pigeonhole command, with the commands of the journal and the bridge.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-mailbox</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-journal</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-aeron</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Chronicle logs through SLF4J, which complains unless it has somewhere to go. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.pigeonhole</groupId>
      <artifactId>pigeonhole-test-support</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/pigeonhole-adapters.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.pigeonhole.cli.adapters.Adapters</mainClass>
                  <manifestEntries>
                    <Add-Exports>java.base/jdk.internal.misc java.base/jdk.internal.ref</Add-Exports>
                    <Add-Opens>java.base/sun.nio.ch java.base/java.lang java.base/java.lang.reflect</Add-Opens>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${adapter.flags}</argLine>
        </configuration>
        <executions>
          <execution>
            <id>runnable-jar</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*IT.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
