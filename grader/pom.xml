<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sysy</groupId>
    <artifactId>lab-kit</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>grader</artifactId>
  <description>Grading, reports, diff and release.</description>

  <dependencies>
    <dependency>
      <groupId>sysy</groupId>
      <artifactId>framework</artifactId>
    </dependency>
    <dependency>
      <groupId>sysy</groupId>
      <artifactId>simulator</artifactId>
    </dependency>
    <dependency>
      <groupId>sysy</groupId>
      <artifactId>reference-solution</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
  </dependencies>
</project>
