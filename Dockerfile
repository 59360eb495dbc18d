FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/boardroom \
 && /opt/boardroom/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/boardroom /opt/boardroom
RUN install --directory --owner=10001 --group=10001 /data
USER 10001:10001
# With no database URL, the SQLite file is made in the working directory.
WORKDIR /data
VOLUME /data
ENV PATH=/opt/boardroom/bin:$PATH BOARDROOM_HOST=0.0.0.0 PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "-m", "app.probe"]
CMD ["boardroom", "serve"]
