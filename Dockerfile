FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/cantilena \
    && /opt/cantilena/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.12-slim
RUN useradd --uid 1000 --create-home cantilena && install -d -o cantilena /data
COPY --from=build /opt/cantilena /opt/cantilena
ENV PATH=/opt/cantilena/bin:$PATH CANTILENA_DATA_DIR=/data NUMBA_CACHE_DIR=/data/compiled
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["cantilena"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
