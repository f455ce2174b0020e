<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sysy</groupId>
    <artifactId>lab-kit</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>student-skeleton</artifactId>
  <description>Every task as a documented stub.</description>

  <properties>
    <!-- The tests here are the students' milestones, which need no profile. -->
    <kit.skipTests>false</kit.skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>sysy</groupId>
      <artifactId>framework</artifactId>
    </dependency>
    <dependency>
      <groupId>sysy</groupId>
      <artifactId>simulator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoSpecifiedTests>true</failIfNoSpecifiedTests>
          <trimStackTrace>true</trimStackTrace>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
