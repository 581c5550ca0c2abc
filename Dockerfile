FROM python:3.11-slim

# Add "neural" for BERTScore and embeddings; it brings torch, several gigabytes.
ARG EXTRAS=ja,ko,charts,postgres,correction,interactive
ENV EVALHUB_HOME=/data NUMBA_CACHE_DIR=/var/cache/evalhub PYTHONUNBUFFERED=1

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.txt "/src[$EXTRAS]" \
    && sh /src/tools/install_wordnet.sh python \
    && useradd --system --create-home evalhub \
    && install --directory --mode 0700 --owner evalhub /data /models /var/cache/evalhub

USER evalhub
RUN python -c "from scoring.text.warmup import compile_kernels; compile_kernels()"

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["evalhub"]
CMD ["serve", "--host", "0.0.0.0"]
