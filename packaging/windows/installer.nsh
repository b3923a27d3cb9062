!include WinMessages.nsh

!macro editUserPath ARGUMENTS
  nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${ARGUMENTS}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro customInstall
  ; Chromium's sandboxed processes must be able to read the app: see letSandboxRead.
  nsExec::Exec '"$SYSDIR\icacls.exe" "$INSTDIR" /grant *S-1-15-2-2:(OI)(CI)(RX)'
  Pop $0
  !insertmacro editUserPath ""
!macroend

!macro customUnInstall
  !insertmacro editUserPath "-Remove"
!macroend
