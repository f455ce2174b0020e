@echo off
rem The grader, for Windows. GRADER_OPTS holds extra options for Java.
setlocal
set "root=%~dp0..\.."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
call "%~dp0build.cmd" grader grader.jar "labs\framework labs\simulator labs\tools labs\devtools reference-solution" || exit /b 70
"%java%" -XX:+UseG1GC "-Dkit.root=%root%" %GRADER_OPTS% -jar "%root%\grader\target\grader.jar" %*
exit /b %errorlevel%
