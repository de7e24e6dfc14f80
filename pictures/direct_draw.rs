//! DDS files. Their texels are kept as they are if Vulkan has their format, and else decoded.

use crate::texture::{Outcome, Texture};
use dds::header::{Dx10Header, DxgiFormat, Header, ParseOptions};
use dds::{ColorFormat, ImageViewMut, PixelInfo, Size};
use ktx2::Format;

const CUBE_FACES: u32 = 6;

/// Most formats have the same name in both APIs, but for its ending.
fn vulkan_format(dxgi: DxgiFormat) -> Option<Format> {
    let described = format!("{dxgi:?}");
    let name = described.split(' ').next()?;
    if name.ends_with("TYPELESS") {
        return vulkan_format(dds::Format::from_dxgi(dxgi)?.try_into().ok()?);
    }
    let wanted = match name {
        "R11G11B10_FLOAT" => "B10G11R11_UFLOAT_PACK32".into(),
        "R9G9B9E5_SHAREDEXP" => "E5B9G9R9_UFLOAT_PACK32".into(),
        "B5G6R5_UNORM" => "R5G6B5_UNORM_PACK16".into(),
        "BC6H_UF16" => "BC6H_UFLOAT".into(),
        "BC6H_SF16" => "BC6H_SFLOAT".into(),
        "R10G10B10A2_UNORM" | "R10G10B10A2_UINT" => format!("A2B10G10R10{}_PACK32", &name[11..]),
        "A8_UNORM" | "D24_UNORM_S8_UINT" => return None,
        _ => name.replace("UNORM_SRGB", "SRGB").replace("_FLOAT", "_SFLOAT"),
    };
    let wanted = wanted.replace("BC1_", "BC1_RGBA_");
    Format::ALL.iter().copied().find(|format| {
        format!("{format:?}").trim_end_matches("_BLOCK").eq_ignore_ascii_case(&wanted)
    })
}

fn layers_of(header: &Header) -> Outcome<u32> {
    let faces = header.dx9().and_then(|old| old.cube_map_faces());
    if faces.is_some_and(|faces| faces.count() != CUBE_FACES) {
        return Err("its cube lacks some faces".into());
    }
    Ok(header.array_size().max(1).saturating_mul(if header.is_cube_map() { CUBE_FACES } else { 1 }))
}

pub fn read(file: &[u8]) -> Outcome<Texture> {
    let mut rest = file;
    // Engines write headers that are slightly wrong. Its length must not make up for lost levels.
    let header = Header::read(&mut rest, &ParseOptions::new_permissive(None))?;
    let kept = header.to_dx10().and_then(|modern| vulkan_format(modern.dxgi_format));
    let decoded = if header.is_srgb() { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let info = PixelInfo::from_header(&header)?;
    let extent = [header.width(), header.height(), header.depth().unwrap_or(1)];
    let bits = kept.map_or(32, |_| info.bits_per_pixel());
    let mut texture = Texture::new(kept.unwrap_or(decoded), extent, layers_of(&header)?, bits)?;
    texture.is_cube = header.is_cube_map();
    texture.levels.resize(header.mipmap_count().get().min(32) as usize, Vec::new());
    for _ in 0..texture.layers {
        for level in 0..texture.levels.len() {
            let [width, height, depth] = texture.extent_at(level);
            let size = Size::new(width, height);
            let length = info.surface_bytes(size).ok_or("it is too large")? as usize;
            for _ in 0..depth {
                let mut slice = rest.split_off(..length).ok_or("it is cut short")?;
                if kept.is_some() {
                    texture.levels[level].extend_from_slice(slice);
                    continue;
                }
                let mut texels = vec![0; 4 * size.pixels() as usize];
                let view = ImageViewMut::new(&mut texels, size, ColorFormat::RGBA_U8);
                let format = dds::Format::from_header(&header)?;
                dds::decode(&mut slice, view.ok_or("it is too large")?, format, &<_>::default())?;
                texture.levels[level].extend(texels);
            }
        }
    }
    Ok(texture)
}

/// Only its first level.
pub fn write(texture: &Texture) -> Outcome<Vec<u8>> {
    let dxgi = (0..=u32::from(u8::MAX))
        .filter_map(|number| DxgiFormat::try_from(number).ok())
        .filter(|each| !format!("{each:?}").contains("TYPELESS"))
        .find(|each| vulkan_format(*each) == Some(texture.format))
        .ok_or(format!("DDS has no format like {:?}; KTX2 has", texture.format))?;
    let [width, height, depth] = texture.extent;
    let header = if texture.is_cube {
        Dx10Header::new_cube_map(width, height, dxgi).with_array_size(texture.layers / CUBE_FACES)
    } else if depth > 1 {
        Dx10Header::new_volume(width, height, depth, dxgi)
    } else {
        Dx10Header::new_image(width, height, dxgi).with_array_size(texture.layers)
    };
    let mut file = Vec::new();
    Header::Dx10(header).write(&mut file)?;
    file.extend_from_slice(&texture.levels[0]);
    Ok(file)
}
