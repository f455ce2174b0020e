@echo off
rem The SysY compiler, for Windows. SYSYC_OPTS holds extra options for Java.
setlocal
set "root=%~dp0..\.."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
call "%~dp0build.cmd" labs\tools sysyc.jar "labs\framework labs\simulator reference-solution" || exit /b 70
set "classes=%root%\labs\tools\target\sysyc.jar"

set "student="
if not exist "%root%\reference-solution" set "student=yes"
for %%a in (%*) do if "%%~a"=="student" set "student=yes"
if defined student (
  call "%~dp0build.cmd" student-skeleton classes "labs\framework" || exit /b 70
  set "classes=%classes%;%root%\student-skeleton\target\classes"
)
set "debug="
for %%a in (%*) do if "%%~a"=="--debug" set "debug=-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:5005"
"%java%" -XX:+UseSerialGC %debug% "-Dsysyc.command=%~f0" %SYSYC_OPTS% -cp "%classes%" sysy.driver.Sysyc %*
exit /b %errorlevel%
