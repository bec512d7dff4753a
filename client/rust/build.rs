//! Generates the messages and the stub. protox stands in for protoc, so Cargo is all it takes.

const PROTO: &str = "../../proto";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={PROTO}");
    let descriptors = protox::compile(["arena/v1/arena.proto"], [PROTO])?;
    let generator = tonic_prost_build::configure().build_server(false);
    Ok(generator.compile_fds(descriptors)?)
}
