# Completion for fish. finetooth itself says what may follow: see `finetooth completions --help`.
function __finetooth_complete
    set -l current (commandline --current-token --cut-at-cursor)
    set -l before (commandline --current-process --tokenize --cut-at-cursor)[2..]
    set -l answer (finetooth __complete -- $before "$current" 2>/dev/null)
    switch "$answer[1]"
        case files
            # A command that does not exist gets fish's own completion of files.
            complete --do-complete "__finetooth_no_such_command $current"
        case folders
            __fish_complete_directories "$current"
        case words
            string join \n -- $answer[2..]
    end
end
complete --command finetooth --no-files --arguments '(__finetooth_complete)'
