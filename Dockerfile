FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir "uv>=0.13,<0.14"
ENV UV_PROJECT_ENVIRONMENT=/opt/casino UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 casino
COPY --from=build /opt/casino /opt/casino
ENV PATH=/opt/casino/bin:$PATH PYTHONUNBUFFERED=1 NUMBA_CACHE_DIR=/home/casino/.numba
USER 10001
WORKDIR /home/casino
# A volume that is mounted here takes this owner.
RUN mkdir exports
# Compile the solver's kernels now, so that no player's first request for advice waits for them.
RUN casino advise ultimate --cards As Kd --board 2c 7h Js \
    && casino advise ultimate --cards As Kd --board 2c 7h Js 9d 3s \
    && casino simulate ultimate --hands 1000
EXPOSE 8000
CMD ["casino", "serve", "--host", "0.0.0.0"]
