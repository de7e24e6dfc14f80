//! Reads and writes the files that textures come in, from standard input to standard output.
//!
//!     shaderlens-pictures read          a file of any of the kinds below, to a texture
//!     shaderlens-pictures write KIND    a texture, to png, jpeg, hdr, exr, dds or ktx2
//!     shaderlens-pictures decompress    a texture of blocks, to one of texels
//!
//! texture.rs has the bytes of a texture. On failure the exit status is 1, and standard error has
//! the cause.

mod blocks;
mod direct_draw;
mod flat;
mod khronos;
mod texture;

use std::io::{Read, Write};
use std::process::ExitCode;
use texture::{Outcome, Texture};

fn read(file: &[u8]) -> Outcome<Texture> {
    if file.starts_with(b"DDS ") {
        direct_draw::read(file)
    } else if file.starts_with(&ktx2::MAGIC) {
        khronos::read(file)
    } else if file.starts_with(b"\xabKTX 11") {
        Err("it is KTX of version 1, which `ktx2ktx2` converts to KTX2".into())
    } else if file.starts_with(&exr::meta::magic_number::BYTES) {
        flat::read_exr(file)
    } else {
        flat::read(file)
    }
}

fn write(texture: &Texture, kind: &str) -> Outcome<Vec<u8>> {
    match kind {
        "dds" => direct_draw::write(texture),
        "ktx2" => khronos::write(texture),
        "exr" => flat::write_exr(texture),
        _ => flat::write(texture, kind),
    }
}

fn work(words: &[&str]) -> Outcome<()> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let output = match words {
        ["read"] => read(&input)?.to_bytes(),
        ["write", kind] => write(&Texture::from_bytes(&input)?, kind)?,
        ["decompress"] => blocks::decompress(Texture::from_bytes(&input)?)?.to_bytes(),
        _ => return Err("shaderlens runs this program itself".into()),
    };
    Ok(std::io::stdout().write_all(&output)?)
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match work(&words.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}
