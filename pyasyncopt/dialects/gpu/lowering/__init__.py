"""The `gpu` ops of the host as calls of LLVM's GPU runtime. The patterns expect `tokens.lower_tokens` to have run."""
