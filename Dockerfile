FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN node scripts/install.js && node scripts/bundle.js
# Installed anew, so that only what the command needs at run time is left.
RUN rm -rf node_modules && node scripts/install.js --production
RUN mkdir bin data && ln -s ../dist/cli.js bin/longhaul

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/bin bin
COPY --from=build /app/package.json /app/LICENSE /app/NOTICE ./
# A volume that is mounted here starts with this owner.
COPY --from=build --chown=node:node /app/data data
ENV PATH=/app/bin:$PATH NODE_ENV=production LONGHAUL_HOST=0.0.0.0 LONGHAUL_DATA_DIR=/app/data
# The user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 4000
ENTRYPOINT ["longhaul"]
CMD ["gateway"]
