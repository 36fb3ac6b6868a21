#!/bin/sh
# Records what libsvm makes of the two data files: its model, its objective for each pair, and its
# calls on the samples that it did not train on.
#
# compositions.txt: amino acid percentages and compartments of 240 chloroplast proteins of
# UniProtKB/Swiss-Prot (UniProt Consortium and GO Consortium, CC BY 4.0).
# rings.txt: 240 generated points in two noisy rings.
set -e
cd "$(dirname "$0")"
record() {
    name=$1 data=$2 probabilities=$3
    shift 3
    head -n 120 "$data" >train.tmp
    tail -n 120 "$data" >test.tmp
    svm-train "$@" train.tmp "$name.model" | sed -n 's/^obj = -\([^,]*\),.*/\1/p' >"$name.objectives"
    svm-predict -q test.tmp "$name.model" "$name.calls"
    if [ "$probabilities" = yes ]; then
        svm-train -q -b 1 "$@" train.tmp "$name.model"
        svm-predict -q -b 1 test.tmp "$name.model" "$name.probabilities"
    fi
    rm train.tmp test.tmp
}
record rbf compositions.txt yes -g 0.01 -c 3 -w2 2
record linear compositions.txt no -t 0 -c 0.05
record polynomial rings.txt no -t 1 -d 3 -g 0.5 -r 1 -c 2
