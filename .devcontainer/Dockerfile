# All that `.ci/run` needs: Rust with its WebAssembly library, Node.js, Chromium and ShellCheck.
FROM rust:1-bookworm AS rust
RUN rustup component add rustfmt clippy && rustup target add wasm32-unknown-unknown

FROM node:22-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-dejavu-core shellcheck \
    && rm -rf /var/lib/apt/lists/*
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo /usr/local/cargo
# The user's number is changed to match the host's, so cargo's folder cannot simply be given to them.
RUN chmod a+w /usr/local/cargo /usr/local/rustup
