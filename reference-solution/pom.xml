<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sysy</groupId>
    <artifactId>lab-kit</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>reference-solution</artifactId>
  <description>Every task solved, and the -O2 passes.</description>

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
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
