#compdef clscope
_arguments \
  '--query[run this once the files have loaded]:SQL: ' \
  '*--device[the device to use]:device:(gpu cpu)' \
  '--page[the page to show]:page:(devices query kernel cache capture)' \
  '--colours[the palette]:palette:(system light dark)' \
  '--size[the size of the window]:WIDTHxHEIGHT: ' \
  '--screenshot[save the window and exit]:picture:_files' \
  --help --version '*:file:_files'
