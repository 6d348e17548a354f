#!/bin/sh
# Usage: ./startme.sh IP PORT. Further arguments are ignored.
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 1

unset PYTHONHOME
export PYTHONPATH="$here/lib" PYTHONSAFEPATH=1 PYTHONNOUSERSITE=1 PYTHONDONTWRITEBYTECODE=1
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# The compiled libraries in lib/ fit one version of Python.
fits='import sys; sys.exit(sys.implementation.cache_tag != "@python_tag")'
for python in "$REGRETLESS_PYTHON" python@python_version python3 @python_path; do
    if [ -n "$python" ] && "$python" -S -c "$fits" 2>/dev/null; then
        exec "$python" -S -m regretless.bot.entries.running.acpc "$here" "$@"
    fi
done
echo "error: this entry needs Python @python_version: put it on PATH, or set REGRETLESS_PYTHON" >&2
exit 1
