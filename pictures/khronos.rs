//! KTX2 files.

use crate::texture::{Outcome, Texture, MOST_BYTES};
use ktx2::{dfd, Header, Index, Level, LevelIndex, Reader, SupercompressionScheme};
use std::io::Read;

fn inflated(level: &Level, scheme: Option<SupercompressionScheme>) -> Outcome<Vec<u8>> {
    let length = level.uncompressed_byte_length;
    match scheme {
        None => Ok(level.data.to_vec()),
        Some(SupercompressionScheme::Zstandard) => {
            let mut bytes = Vec::new();
            let stream = ruzstd::decoding::StreamingDecoder::new(level.data)?;
            stream.take(length).read_to_end(&mut bytes)?;
            Ok(bytes)
        }
        Some(SupercompressionScheme::ZLIB) => {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(level.data, length as usize)
                .map_err(|cause| cause.to_string().into())
        }
        Some(other) => Err(format!("its levels are compressed with {other:?}").into()),
    }
}

pub fn read(file: &[u8]) -> Outcome<Texture> {
    let reader = Reader::new(file)?;
    let header = reader.header();
    let format = header.format.ok_or(
        "it is Basis Universal, which has no format of a GPU's yet; `ktx transcode` gives it one",
    )?;
    let lengths = reader.levels().map(|level| level.uncompressed_byte_length);
    if lengths.fold(0, u64::saturating_add) > 2 * MOST_BYTES {
        return Err("its texels take more than 1 GiB".into());
    }
    let extent = [header.pixel_width, header.pixel_height.max(1), header.pixel_depth.max(1)];
    let layers = header.layer_count.max(1).saturating_mul(header.face_count);
    let mut texture = Texture::new(format, extent, layers, 1)?;
    texture.is_cube = header.face_count == 6;
    for level in reader.levels().take(32) {
        texture.levels.push(inflated(&level, header.supercompression_scheme)?);
    }
    Ok(texture)
}

/// Only its first level.
pub fn write(texture: &Texture) -> Outcome<Vec<u8>> {
    let (basic, type_size) = dfd::Basic::from_format(texture.format)?;
    let texel_bytes = usize::from(basic.bytes_planes[0]);
    let block = dfd::Block::Basic(basic).to_vec();
    let (start, length) = (Header::LENGTH + LevelIndex::LENGTH, size_of::<u32>() + block.len());
    let faces = if texture.is_cube { 6 } else { 1 };
    let if_several = |count: u32| if count > 1 { count } else { 0 };
    let header = Header {
        format: Some(texture.format),
        type_size,
        pixel_width: texture.extent[0],
        pixel_height: texture.extent[1],
        pixel_depth: if_several(texture.extent[2]),
        layer_count: if_several(texture.layers / faces),
        face_count: faces,
        level_count: 1,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: start as u32,
            dfd_byte_length: length as u32,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let texels = &texture.levels[0];
    let offset = (start + length).next_multiple_of(texel_bytes.max(4));
    let level = LevelIndex {
        byte_offset: offset as u64,
        byte_length: texels.len() as u64,
        uncompressed_byte_length: texels.len() as u64,
    };
    let total = (length as u32).to_le_bytes();
    let mut file = [&header.as_bytes()[..], &level.as_bytes(), &total, &block].concat();
    file.resize(offset, 0);
    file.extend_from_slice(texels);
    Ok(file)
}
