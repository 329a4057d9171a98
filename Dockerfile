FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
COPY requirements.txt requirements-dev.txt ./
RUN python -m venv /opt/samesense/venv && /opt/samesense/venv/bin/pip install -r requirements.txt
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY app app
RUN /opt/samesense/venv/bin/pip install -c requirements-dev.txt ".[postgres]"
RUN SAMESENSE_MODELS=/opt/samesense/models /opt/samesense/venv/bin/samesense download
# Serving needs neither what fetches and converts the models, nor pip, nor the libraries' own tests,
# nor ONNX Runtime's library for C programs, of which its Python module has a copy.
RUN /opt/samesense/venv/bin/pip uninstall --yes \
        fsspec hf-xet huggingface-hub joblib ml-dtypes nltk onnx py-rattler safetensors pip \
    && cd /opt/samesense/venv/lib/python3.*/site-packages \
    && find numpy scipy spacy srsly thinc -type d -name tests -prune -exec rm -r {} + \
    && rm -f onnxruntime/capi/libonnxruntime.so.*

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin samesense \
    && install -d -o 10001 /data
# Two layers, so that a new release does not ship unchanged models again.
COPY --from=build /opt/samesense/models /opt/samesense/models
COPY --from=build /opt/samesense/venv /opt/samesense/venv
ENV PATH=/opt/samesense/venv/bin:$PATH SAMESENSE_MODELS=/opt/samesense/models SAMESENSE_HOST=0.0.0.0
# A container cannot tell that its port is published on loopback, so it always checks the host.
ENV SAMESENSE_ALLOWED_HOSTS=localhost
ENV SAMESENSE_DATABASE=/data/collections.sqlite
VOLUME /data
# A number, because Kubernetes cannot verify that a name is not root.
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s CMD ["python", "-m", "samesense.api.probe"]
CMD ["samesense", "serve"]
