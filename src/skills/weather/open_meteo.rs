//! One day's weather from Open-Meteo.

use anyhow::{Result, anyhow, bail};
use indexmap::IndexSet;
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::net::http::{self, Http};
use crate::settings::WeatherService;
use crate::text;
use crate::text::words::{self, Class};

/// The forecast route's reach. Earlier days are in the archive.
const DAYS_BACK: i32 = 92;
const DAYS_AHEAD: i32 = 15;
const VARIABLES: &str = "weather_code,temperature_2m_max,temperature_2m_min,precipitation_sum,relative_humidity_2m_mean";

/// The service may lack any figure, and none is ever filled in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Forecast {
    /// The place that was chosen, with its province.
    pub place: String,
    pub date: Date,
    pub conditions: Option<String>,
    pub low_celsius: Option<f64>,
    pub high_celsius: Option<f64>,
    pub humidity_percent: Option<f64>,
    pub precipitation_mm: Option<f64>,
}

#[derive(Deserialize)]
struct Places {
    #[serde(default)]
    results: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    name: String,
    latitude: f64,
    longitude: f64,
    feature_code: Option<String>,
    population: Option<u64>,
    admin1: Option<String>,
}

pub struct OpenMeteo<'a> {
    pub service: &'a WeatherService,
    pub http: &'a Http,
}

impl OpenMeteo<'_> {
    pub async fn weather(&self, city: &str, date: Date, today: Date) -> Result<Forecast> {
        let (host, path) = match (date - today).get_days() {
            ahead if ahead > DAYS_AHEAD => bail!(t!("weather.too_far", days = DAYS_AHEAD)),
            ahead if ahead < -DAYS_BACK => ("archive-api", "v1/archive"),
            _ => ("api", "v1/forecast"),
        };
        let place = self.locate(city).await?;
        let [latitude, longitude, day] =
            [place.latitude.to_string(), place.longitude.to_string(), date.to_string()];
        let query = [
            ("latitude", latitude.as_str()),
            ("longitude", &longitude),
            ("start_date", &day),
            ("end_date", &day),
            ("daily", VARIABLES),
            ("timezone", "auto"),
        ];
        let reply: Value = self.get(host, path, &query).await?;
        let figure = |name: &str| reply["daily"][name][0].as_f64();
        if VARIABLES.split(',').all(|name| figure(name).is_none()) {
            bail!(t!("weather.no_data", date = date));
        }
        let province = place
            .admin1
            .filter(|province| !province.starts_with(place.name.trim_end_matches('市')));
        Ok(Forecast {
            place: province.into_iter().chain([place.name]).collect::<Vec<_>>().join(" "),
            date,
            conditions: figure("weather_code").and_then(|code| conditions(code as u8)),
            low_celsius: figure("temperature_2m_min"),
            high_celsius: figure("temperature_2m_max"),
            humidity_percent: figure("relative_humidity_2m_mean"),
            precipitation_mm: figure("precipitation_sum"),
        })
    }

    async fn locate(&self, written: &str) -> Result<Place> {
        let city = text::normalize(written.trim());
        // The service knows no addresses: of 浙江杭州 it knows 杭州, and of 海淀区 perhaps only 海淀.
        let names = words::words(&city)
            .into_iter()
            .rev()
            .filter(|word| word.class == Class::Place)
            .map(|word| word.text);
        let shorter = names.flat_map(|name| [name, name.trim_end_matches(['区', '县', '镇'])]);
        let tries: IndexSet<&str> = [city.as_str()]
            .into_iter()
            .chain(shorter.filter(|name| text::char_count(name) > 1))
            .collect();
        for name in tries {
            if let Some(place) = self.look_up(name).await? {
                return Ok(place);
            }
        }
        bail!(t!("weather.no_place", city = city))
    }

    /// A city is listed under one name, with or without 市, and villages share the other.
    async fn look_up(&self, city: &str) -> Result<Option<Place>> {
        let bare =
            city.strip_suffix('市').filter(|bare| text::char_count(bare) > 1).unwrap_or(city);
        let is_chinese = bare.contains(text::is_han);
        let mut places = Vec::new();
        for name in [bare.to_owned()].into_iter().chain(is_chinese.then(|| format!("{bare}市"))) {
            let query = [
                ("name", name.as_str()),
                ("language", if is_chinese { "zh" } else { "en" }),
                ("count", "20"),
            ];
            places.extend(self.get::<Places>("geocoding-api", "v1/search", &query).await?.results);
        }
        let importance = |place: &Place| {
            let is_seat = place
                .feature_code
                .as_ref()
                .is_some_and(|code| code == "PPLC" || code.starts_with("PPLA"));
            (is_seat, place.population)
        };
        // Reversed, so that among equals the service's first choice wins.
        Ok(places.into_iter().rev().max_by_key(importance))
    }

    async fn get<T: DeserializeOwned>(
        &self,
        host: &str,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<T> {
        let key = self.service.key.as_ref();
        let base = match &self.service.base_url {
            Some(url) => url.clone(),
            None => http::parse_url(&format!(
                "https://{}{host}.open-meteo.com",
                if key.is_some() { "customer-" } else { "" }
            ))?,
        };
        let failed = |cause: String| {
            let cause = key.map_or(cause.clone(), |key| key.hide_in(&cause));
            anyhow!(t!(
                "weather.failed",
                server = http::origin(&base),
                cause = text::excerpt(&cause, 200)
            ))
        };
        let query: Vec<_> =
            query.iter().copied().chain(key.map(|key| ("apikey", key.reveal()))).collect();
        let request = self.http.client_for(&base)?.get(http::join(&base, path)).query(&query);
        let response = request.send().await.map_err(|error| failed(http::cause(error)))?;
        let status = response.status();
        if !status.is_success() {
            let body: Value = response.json().await.unwrap_or_default();
            return Err(failed(format!(
                "HTTP {} {}",
                status.as_u16(),
                body["reason"].as_str().unwrap_or_default()
            )));
        }
        response.json().await.map_err(|error| failed(http::cause(error)))
    }
}

/// The words for a WMO weather code.
fn conditions(code: u8) -> Option<String> {
    Some(t!(match code {
        0 | 1 => "sky.clear",
        2 => "sky.cloudy",
        3 => "sky.overcast",
        45 | 48 => "sky.fog",
        51..=55 => "sky.drizzle",
        56 | 57 | 66 | 67 => "sky.freezing_rain",
        61 => "sky.light_rain",
        63 => "sky.rain",
        65 => "sky.heavy_rain",
        71..=77 | 85 | 86 => "sky.snow",
        80..=82 => "sky.showers",
        95..=99 => "sky.thunderstorm",
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{Home, RUNTIME, Response, Server, http};

    #[test]
    fn a_district_or_a_city_after_its_province_is_found() {
        let server = Server::start(|request| {
            let url: reqwest::Url = format!("http://localhost{}", request.path).parse().unwrap();
            let known =
                url.query_pairs().filter(|(_, name)| ["海淀", "杭州"].contains(&name.as_ref()));
            let places =
                known.map(|(_, name)| json!({"name": name, "latitude": 1.0, "longitude": 2.0}));
            Response::json(200, &json!({"results": places.collect::<Value>()}))
        });
        let service = WeatherService { base_url: Some(server.url.parse().unwrap()), key: None };
        let weather = OpenMeteo { http: &http(&Home::new().settings()), service: &service };
        let found = |written| RUNTIME.block_on(weather.locate(written)).unwrap().name;
        assert_eq!(["海淀区", "浙江杭州"].map(found), ["海淀", "杭州"]);
    }
}
