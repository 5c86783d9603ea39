complete -c clscope -l query -x -d 'Run this once the files have loaded'
complete -c clscope -l device -x -a 'gpu cpu' -d 'The device to use'
complete -c clscope -l page -x -a 'devices query kernel cache capture' -d 'The page to show'
complete -c clscope -l colours -x -a 'system light dark' -d 'The palette'
complete -c clscope -l size -x -d 'The size of the window'
complete -c clscope -l screenshot -r -d 'Save the window and exit'
complete -c clscope -l help -l version
