FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts
# Without the build script, the program takes itself for an installed package and runs as built.
RUN rm scripts/ensure-built.js

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/scripts scripts
COPY --from=build /app/migrations migrations
COPY --from=build /app/examples examples
COPY --from=build /app/adapters/teams/icons adapters/teams/icons
COPY --from=build /app/src/models/examples src/models/examples
COPY --from=build /app/src/models/vocabulary.yaml src/models/
# The policy comes too, if there is one beside this file. It is a pattern, since a plain name would have to exist.
COPY --from=build --chown=node /app/package.json /app/deskhand.yam[l] ./
RUN ln -s /app/scripts/deskhand.js /usr/local/bin/deskhand
USER node
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 WORKER_PORT=3000 DATA_DIR=/home/node/.deskhand DESKHAND_CONTAINER=on
EXPOSE 3000
CMD ["deskhand", "start"]
