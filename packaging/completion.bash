# Bash completion for swsearch. The options come from its help.
_swsearch() {
    local word=${COMP_WORDS[COMP_CWORD]} choices help=(--help-all)
    case ${COMP_WORDS[COMP_CWORD - 1]} in
        # BEGIN choices
        --outfmt) choices="0 5 6 7 10 15 17 20 sam bam paf a3m jsonl html scores npy" ;;
        --mode) choices="blastp blastn blastx tblastn" ;;
        --task) choices="blastp blastp-fast blastp-short blastx blastx-fast tblastn tblastn-fast blastn dc-megablast blastn-short megablast" ;;
        --align) choices="local query target global" ;;
        --matrix) choices="BLOSUM45 BLOSUM50 BLOSUM62 BLOSUM80 BLOSUM90 PAM30 PAM70 PAM250" ;;
        --strand) choices="both plus minus" ;;
        --rank) choices="score evalue" ;;
        --devices) choices="auto gpu cpu" ;;
        --simd) choices="avx512 avx2 sse4 neon" ;;
        --gpu-arithmetic) choices="auto int16 half int32" ;;
        --order) choices="fifo ascending descending mountain" ;;
        # END choices
        *)
            if [[ $word == -* ]]; then
                [[ ${COMP_WORDS[1]} == makedb ]] && help=(makedb --help)
                choices=$("$1" "${help[@]}" 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
            elif ((COMP_CWORD == 1)); then
                choices="blastp blastn blastx tblastn psiblast makedb devices"
            fi
            ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _swsearch swsearch swsearch-mpi
