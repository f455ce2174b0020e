This jar contains the libraries below, each under its own licence.

META-INF/licenses/ARTIFACT/ holds a library's licence and notice files, with those of any code that it embeds.
The texts of Apache-2.0, EPL-1.0 and EPL-2.0 are in META-INF/licenses/.
The libraries are unmodified. Their source code is available from their projects, at the addresses that their POMs give.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version} | ${entry.getValue()?join(", ")} | ${library.url!"https://central.sonatype.com/artifact/${library.groupId}/${library.artifactId}"}
</#list>
