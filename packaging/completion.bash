# Bash completion for swsearch. The options come from its --help.
_swsearch() {
    local word=${COMP_WORDS[COMP_CWORD]} choices subcommand=()
    case ${COMP_WORDS[COMP_CWORD - 1]} in
        --mode) choices="blastp blastn blastx tblastn" ;;
        --matrix) choices="BLOSUM45 BLOSUM50 BLOSUM62 BLOSUM80 BLOSUM90 PAM30 PAM70 PAM250" ;;
        --strand) choices="both plus minus" ;;
        --task) choices="blastp blastp-short blastn blastn-short megablast dc-megablast blastx tblastn" ;;
        --rank) choices="score evalue" ;;
        --outfmt) choices="0 5 6 7 10 15 sam bam paf a3m jsonl scores npy" ;;
        --devices) choices="auto gpu cpu" ;;
        --simd) choices="avx512 avx2 sse4 neon" ;;
        --gpu-arithmetic) choices="auto int16 half int32" ;;
        --order) choices="fifo ascending descending mountain" ;;
        *)
            if [[ $word == -* ]]; then
                [[ ${COMP_WORDS[1]} == makedb ]] && subcommand=(makedb)
                choices=$("$1" "${subcommand[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
            elif ((COMP_CWORD == 1)); then
                choices="blastp blastn blastx tblastn psiblast makedb devices"
            fi
            ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _swsearch swsearch swsearch-mpi
