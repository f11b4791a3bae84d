@echo off
rem Runs the first Python 3.9 or later that it finds. python3 is often the Store's stub, which fails.
setlocal
rem Without this, a python.exe in the project's folder would be found first.
set NoDefaultCurrentDirectoryInExePath=1
if not defined RECALL_PYTHON set RECALL_PYTHON=python3
set FOUND=
for %%p in ("%RECALL_PYTHON%" python py) do if not defined FOUND call :try %%p
if not defined FOUND (
    echo Recall could not start. Install Python 3.9 or later, or set RECALL_PYTHON to one. 1>&2
    exit /b 1
)
%FOUND% %*
exit /b %errorlevel%

:try
call %1 -I -S -c "import sys; sys.exit(sys.version_info < (3, 9))" <nul >nul 2>&1
if %errorlevel% equ 0 set FOUND=%1
exit /b 0
