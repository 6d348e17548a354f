# Alpine, because Chipzen limits the image to 200 MB.
FROM python:@python_version-alpine

ENV PYTHONUNBUFFERED=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
WORKDIR /entry

COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary numpy -r requirements.txt \
    && find /usr/local/lib/python*/site-packages/numpy -type d -name tests -prune -exec rm -r {} +

COPY . .
# The root is read-only in a match, so compile now what would be compiled at every start.
RUN chmod -R a+rX . && python -m compileall -q lib \
    && python -c "import main; main.RegretlessBot()"

USER 10001
ENTRYPOINT ["python", "-u", "/entry/main.py"]
