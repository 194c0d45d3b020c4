FROM python:3.11-slim
# With FriBiDi, Pillow shapes names in scripts such as Arabic and Devanagari.
RUN apt-get update && apt-get install --yes --no-install-recommends libfribidi0 \
    && rm -r /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY engine /src/engine
RUN pip install --no-cache-dir "/src[postgres]" && rm -r /src \
    && useradd --system --create-home --home-dir /data warcouncil
USER warcouncil
WORKDIR /data
VOLUME /data
ENTRYPOINT ["warcouncil"]
CMD ["serve"]
