//! Decodes block compression, for a device that lacks it and for what reads texels on the CPU.

use crate::texture::{Outcome, Texture};
use dds::header::DxgiFormat;
use dds::{ColorFormat, ImageViewMut, Size};
use ktx2::Format;
use texture2ddecoder as mobile;

type MobileDecoder = fn(&[u8], usize, usize, &mut [u32]) -> Result<(), &'static str>;

/// Of a format's name in capitals.
fn mobile_decoder(name: &str) -> Option<MobileDecoder> {
    let all: [(&str, MobileDecoder); 7] = [
        ("ETC2_R8G8B8_", mobile::decode_etc2_rgb),
        ("ETC2_R8G8B8A1_", mobile::decode_etc2_rgba1),
        ("ETC2_R8G8B8A8_", mobile::decode_etc2_rgba8),
        ("EAC_R11_UNORM", mobile::decode_eacr),
        ("EAC_R11_SNORM", mobile::decode_eacr_signed),
        ("EAC_R11G11_UNORM", mobile::decode_eacrg),
        ("EAC_R11G11_SNORM", mobile::decode_eacrg_signed),
    ];
    all.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, decoder)| decoder)
}

fn desktop_format(name: &str) -> Option<dds::Format> {
    let plain = name.trim_end_matches("_BLOCK").replace("_RGBA_", "_").replace("_RGB_", "_");
    let wanted =
        plain.replace("SRGB", "UNORM").replace("H_UFLOAT", "H_UF16").replace("H_SFLOAT", "H_SF16");
    (0..=u32::from(u8::MAX))
        .filter_map(|number| dds::Format::from_dxgi(DxgiFormat::try_from(number).ok()?))
        .find(|format| format!("{format:?}") == wanted)
}

/// As RGBA, with signed values still from 0 to 1.
fn decode_slice(name: &str, mut blocks: &[u8], size: Size) -> Outcome<Vec<f32>> {
    if let Some(decode) = mobile_decoder(name) {
        let mut texels = vec![0; size.pixels() as usize];
        decode(blocks, size.width as usize, size.height as usize, &mut texels)?;
        let bytes = texels.into_iter().map(u32::to_le_bytes);
        let ordered = bytes.flat_map(|[blue, green, red, alpha]| [red, green, blue, alpha]);
        return Ok(ordered.map(|byte| f32::from(byte) / 255.0).collect());
    }
    let format = desktop_format(name).ok_or(format!("there is no decoder for {name}"))?;
    let mut bytes = vec![0; 16 * size.pixels() as usize];
    let view = ImageViewMut::new(&mut bytes, size, ColorFormat::RGBA_F32);
    dds::decode(&mut blocks, view.ok_or("it is too large")?, format, &<_>::default())?;
    Ok(bytes.as_chunks().0.iter().map(|each| f32::from_le_bytes(*each)).collect())
}

fn channels_of(name: &str) -> usize {
    let counts = [
        ("BC4", 1),
        ("EAC_R11_", 1),
        ("BC5", 2),
        ("EAC_R11G11", 2),
        ("BC1_RGB_", 3),
        ("ETC2_R8G8B8_", 3),
    ];
    counts.into_iter().find(|(start, _)| name.starts_with(start)).map_or(4, |(_, count)| count)
}

/// Gives 8-bit RGBA where that holds what the blocks do, and else 16-bit floats.
pub fn decompress(packed: Texture) -> Outcome<Texture> {
    let name = format!("{:?}", packed.format).to_uppercase();
    let (channels, is_signed) = (channels_of(&name), name.contains("SNORM"));
    let is_float = channels < 3 || name.contains("FLOAT");
    let format = match (is_float, name.contains("SRGB")) {
        (true, _) => Format::R16G16B16A16_SFLOAT,
        (_, true) => Format::R8G8B8A8_SRGB,
        _ => Format::R8G8B8A8_UNORM,
    };
    let bits = if is_float { 64 } else { 32 };
    let mut plain = Texture::new(format, packed.extent, packed.layers, bits)?;
    plain.is_cube = packed.is_cube;
    for (level, blocks) in packed.levels.iter().enumerate() {
        let [width, height, depth] = packed.extent_at(level);
        let mut bytes = Vec::new();
        for slice in blocks.chunks(blocks.len() / (depth * packed.layers) as usize) {
            let values = decode_slice(&name, slice, Size::new(width, height))?;
            for (index, decoded) in values.into_iter().enumerate() {
                let value = match index % 4 {
                    channel if channel >= channels => f32::from(channel == 3),
                    _ if is_signed => 2.0 * decoded - 1.0,
                    _ => decoded,
                };
                if is_float {
                    bytes.extend(exr::prelude::f16::from_f32(value).to_le_bytes());
                } else {
                    bytes.push((255.0 * value).round() as u8);
                }
            }
        }
        plain.levels.push(bytes);
    }
    Ok(plain)
}
