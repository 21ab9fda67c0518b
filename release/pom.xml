<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>caravan-release</artifactId>
  <packaging>pom</packaging>
  <description>The archive that runs with only a JDK: the launcher, the jars, the examples and the manual.</description>

  <properties>
    <!-- The applications have already put their libraries beside their jars. -->
    <mdep.skip>true</mdep.skip>
  </properties>

  <profiles>
    <profile>
      <id>archive</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.caravan</groupId>
          <artifactId>caravan-cli</artifactId>
        </dependency>
        <dependency>
          <groupId>dev.caravan</groupId>
          <artifactId>caravan-dev-cluster</artifactId>
        </dependency>
        <dependency>
          <groupId>dev.caravan</groupId>
          <artifactId>caravan-bench</artifactId>
        </dependency>
        <dependency>
          <groupId>dev.caravan</groupId>
          <artifactId>caravan-node-agent-service</artifactId>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>archive.xml</descriptor>
                  </descriptors>
                  <finalName>caravan-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
