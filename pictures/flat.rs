//! The files that hold one picture: PNG, JPEG, Radiance HDR and OpenEXR.

use crate::texture::{Outcome, Texture};
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers, WritableImage};
use image::{DynamicImage, EncodableLayout, ImageDecoder, ImageFormat, ImageReader};
use ktx2::Format;
use std::io::Cursor;

/// The decoder would make up the rest of a JPEG whose scan has no end.
fn is_cut_jpeg(file: &[u8]) -> bool {
    let mut at = 2;
    // Past the segments before the scan, which may hold a whole thumbnail.
    while let Some(&[0xff, 0xc0..=0xd9 | 0xdb..=0xfe, high, low]) = file.get(at..at + 4) {
        at += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    !file.get(at..).is_some_and(|scan| scan.windows(2).any(|pair| pair == [0xff, 0xd9]))
}

pub fn read(file: &[u8]) -> Outcome<Texture> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("it is none of PNG, JPEG, HDR, EXR, DDS and KTX2".into());
    }
    if reader.format() == Some(ImageFormat::Jpeg) && is_cut_jpeg(file) {
        return Err("it is cut short".into());
    }
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let colour = decoder.color_type();
    let bits = u32::from(colour.bits_per_pixel()) / u32::from(colour.channel_count());
    let format = match bits {
        8 => Format::R8G8B8A8_UNORM,
        16 => Format::R16G16B16A16_UNORM,
        _ => Format::R32G32B32A32_SFLOAT,
    };
    let mut texture = Texture::new(format, [width, height, 1], 1, 4 * bits)?;
    let picture = DynamicImage::from_decoder(decoder)?;
    texture.levels.push(match bits {
        8 => picture.into_rgba8().into_raw(),
        16 => picture.into_rgba16().as_bytes().to_vec(),
        _ => picture.into_rgba32f().as_bytes().to_vec(),
    });
    Ok(texture)
}

/// How the names of the colour channels start, if a renderer has put its passes in one file.
fn main_pass_of(channels: impl Iterator<Item = String>) -> Outcome<String> {
    let passes: Vec<String> = channels
        .filter(|name| name == "R" || name == "r" || name.ends_with(".R"))
        .map(|name| name[..name.len() - 1].into())
        .collect();
    let is_main = |pass: &&String| {
        let last = pass.trim_end_matches('.').rsplit('.').next().unwrap_or("").to_lowercase();
        ["", "combined", "beauty", "rgba"].contains(&last.as_str())
    };
    match passes.iter().filter(is_main).min_by_key(|pass| pass.len()) {
        None if passes.len() > 1 => {
            let names: Vec<_> = passes.iter().map(|pass| pass.trim_end_matches('.')).collect();
            Err(format!("it has the layers {}; save the one to use alone", names.join(", ")).into())
        }
        main => Ok(main.or(passes.first()).cloned().unwrap_or_default()),
    }
}

/// The first part. A lone channel, such as a depth or a luminance, becomes grey.
pub fn read_exr(file: &[u8]) -> Outcome<Texture> {
    let sized = |size: exr::math::Vec2<usize>, format, bits| {
        Texture::new(format, [size.0.try_into()?, size.1.try_into()?, 1], 1, bits)
    };
    for header in exr::meta::MetaData::read_from_buffered(file, false)?.headers {
        let bits = 8 * header.channels.bytes_per_pixel as u32;
        sized(header.layer_size, Format::R32_SFLOAT, bits.max(128))?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let layer = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(file))?;
    let (size, all) = (layer.layer_data.size, layer.layer_data.channel_data.list);
    let pass = main_pass_of(all.iter().map(|each| each.name.to_string()))?;
    let named =
        |name: &str| all.iter().find(|each| each.name.eq_case_insensitive(&(pass.clone() + name)));
    let mut chosen = ["R", "G", "B", "A"].map(named);
    if chosen[..3].iter().all(Option::is_none) {
        let lone = named("Y").or(all.first().filter(|_| all.len() == 1));
        chosen[..3].fill(Some(lone.ok_or("it has no channel R, G, B or Y")?));
    }
    let is_half = all.iter().all(|each| matches!(each.sample_data, FlatSamples::F16(_)));
    let mut level = Vec::new();
    for index in 0..size.area() {
        for (channel, absent) in chosen.iter().zip([0.0, 0.0, 0.0, 1.0]) {
            let value =
                channel.map_or(absent.into(), |own| own.sample_data.value_by_flat_index(index));
            if is_half {
                level.extend(value.to_f16().to_le_bytes());
            } else {
                level.extend(value.to_f32().to_le_bytes());
            }
        }
    }
    let format = if is_half { Format::R16G16B16A16_SFLOAT } else { Format::R32G32B32A32_SFLOAT };
    Ok(Texture { levels: vec![level], ..sized(size, format, 0)? })
}

fn floats_of(texture: &Texture) -> Vec<f32> {
    texture.levels[0].as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()
}

/// Takes 32-bit floats for HDR, and else 8-bit RGBA. Alpha is left out, since shaders often leave
/// it as it falls.
pub fn write(texture: &Texture, kind: &str) -> Outcome<Vec<u8>> {
    let [width, height, _] = texture.extent;
    let format = ImageFormat::from_extension(kind).ok_or("there is no such kind of file")?;
    let picture: Option<DynamicImage> = if format == ImageFormat::Hdr {
        image::Rgba32FImage::from_raw(width, height, floats_of(texture))
            .map(|all| DynamicImage::from(all).into_rgb32f().into())
    } else {
        image::RgbaImage::from_raw(width, height, texture.levels[0].clone())
            .map(|all| DynamicImage::from(all).into_rgb8().into())
    };
    let mut file = Cursor::new(Vec::new());
    picture.ok_or("the texture is cut short")?.write_to(&mut file, format)?;
    Ok(file.into_inner())
}

/// Takes 32-bit floats.
pub fn write_exr(texture: &Texture) -> Outcome<Vec<u8>> {
    let [width, height, _] = texture.extent.map(|side| side as usize);
    let floats = floats_of(texture);
    let channels = exr::prelude::SpecificChannels::rgba(|at: exr::math::Vec2<usize>| {
        <(f32, f32, f32, f32)>::from(floats.as_chunks().0[at.1 * width + at.0])
    });
    let encoding = exr::prelude::Encoding::SMALL_LOSSLESS;
    let picture = exr::prelude::Image::from_encoded_channels((width, height), encoding, channels);
    let mut file = Cursor::new(Vec::new());
    picture.write().to_buffered(&mut file)?;
    Ok(file.into_inner())
}
