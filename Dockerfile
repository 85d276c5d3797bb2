FROM python:3.12-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE constraints.txt /source/
COPY autograder /source/autograder
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source && rm -r /source
# Any user id can then keep the font and environment caches.
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /course
ENTRYPOINT ["autograder"]
