FROM python:3.11-slim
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
