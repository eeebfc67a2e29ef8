#include "app/base/errors.h"
#include "app/base/text_parsing.h"
#include "app/io/images/stack_formats.h"

#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/ofstd/ofuuid.h>
#include <fmt/ranges.h>

namespace phantomscope::app {
namespace {

std::string uidOf(const OFUUID& uuid) {
    OFString text;
    uuid.toString(text, OFUUID::ER_RepresentationOID);
    return {text.data(), text.size()};
}

/// DICOM's names are short, and some characters part them into values or components.
std::string dicomName(std::string name) {
    std::ranges::replace_if(
        name,
        [](unsigned char letter) {
            return letter < ' ' || letter == 127 || letter == '\\' || letter == '^' || letter == '=';
        },
        ' ');
    name.resize(std::min<std::size_t>(name.size(), 60));
    while (!isUtf8(name)) name.pop_back();
    return name;
}

/// Each element is given its type here, since DCMTK's dictionary is a file that may not be installed.
class Elements {
public:
    Elements(DcmItem& item, AtomicFile& file) : item_(item), file_(file) {}

    void require(const OFCondition& result) const {
        if (result.bad()) file_.fail(result.text());
    }
    void text(const DcmTagKey& key, DcmEVR type, const std::string& value) const {
        require(item_.putAndInsertString(DcmTag(key, type), value.c_str()));
    }
    /// A decimal may have 16 characters.
    void decimals(const DcmTagKey& key, const std::vector<double>& values) const {
        text(key, EVR_DS, fmt::format("{:.9g}", fmt::join(values, "\\")));
    }
    void count(const DcmTagKey& key, int value) const {
        require(item_.putAndInsertUint16(DcmTag(key, EVR_US), static_cast<Uint16>(value)));
    }

private:
    DcmItem& item_;
    AtomicFile& file_;
};

void describeSeries(const Elements& put, const CtSeries& series) {
    put.text(DCM_SpecificCharacterSet, EVR_CS, "ISO_IR 192");
    put.text(DCM_ImageType, EVR_CS, R"(DERIVED\SECONDARY\AXIAL)");
    put.text(DCM_SOPClassUID, EVR_UI, UID_CTImageStorage);
    put.text(DCM_PatientName, EVR_PN, dicomName(series.phantomName) + "^");
    put.text(DCM_PatientID, EVR_LO, "SIMULATED-" + series.studyUid.substr(series.studyUid.size() - 8));
    put.text(DCM_QualityControlSubject, EVR_CS, "YES");
    put.text(DCM_StudyInstanceUID, EVR_UI, series.studyUid);
    put.text(DCM_StudyID, EVR_SH, "SIMULATED");
    put.text(DCM_StudyDescription, EVR_LO, "Simulated phantom");
    put.text(DCM_Modality, EVR_CS, "CT");
    put.text(DCM_SeriesInstanceUID, EVR_UI, series.seriesUid);
    put.text(DCM_SeriesNumber, EVR_IS, series.isReconstructed ? "2" : "1");
    put.text(DCM_SeriesDescription, EVR_LO,
             series.isReconstructed ? "Simulated: reconstruction" : "Simulated: true phantom");
    put.text(DCM_DerivationDescription, EVR_ST, "Computed by Phantomscope. This is no image of a patient.");
    put.text(DCM_FrameOfReferenceUID, EVR_UI, series.frameUid);
    put.text(DCM_PatientPosition, EVR_CS, "HFS");
    put.text(DCM_Manufacturer, EVR_LO, "Phantomscope");
    put.text(DCM_SoftwareVersions, EVR_LO, PHANTOMSCOPE_VERSION);
    put.text(DCM_AcquisitionNumber, EVR_IS, "1");
    put.decimals(DCM_KVP, series.tubeKv ? std::vector{*series.tubeKv} : std::vector<double>());
    for (const DcmTagKey& key : {DCM_StudyDate, DCM_SeriesDate}) put.text(key, EVR_DA, series.date);
    put.text(DCM_StudyTime, EVR_TM, "000000");
    put.text(DCM_SeriesTime, EVR_TM, series.time);
    // The standard wants these even where nothing is known.
    for (const auto& [key, type] : {std::pair(DCM_PatientBirthDate, EVR_DA),
                                    {DCM_PatientSex, EVR_CS},
                                    {DCM_ReferringPhysicianName, EVR_PN},
                                    {DCM_AccessionNumber, EVR_SH},
                                    {DCM_Laterality, EVR_CS},
                                    {DCM_PositionReferenceIndicator, EVR_LO}})
        put.text(key, type, "");
}

class DicomWriter final : public StackWriter {
public:
    DicomWriter(AtomicFile& file, StackLayout layout) : file_(file), layout_(std::move(layout)) {}

    void write(const gpu::HostCells& view) override {
        DcmFileFormat whole;
        DcmDataset& data = *whole.getDataset();
        const Elements put(data, file_), meta(*whole.getMetaInfo(), file_);
        const std::string uid = uidOf(OFUUID());
        meta.text(DCM_FileMetaInformationGroupLength, EVR_UL, "0");
        meta.text(DCM_FileMetaInformationVersion, EVR_OB, R"(00\01)");
        meta.text(DCM_MediaStorageSOPClassUID, EVR_UI, UID_CTImageStorage);
        meta.text(DCM_MediaStorageSOPInstanceUID, EVR_UI, uid);
        meta.text(DCM_TransferSyntaxUID, EVR_UI, UID_LittleEndianExplicitTransferSyntax);
        meta.text(DCM_ImplementationClassUID, EVR_UI, OFFIS_IMPLEMENTATION_CLASS_UID);
        meta.text(DCM_ImplementationVersionName, EVR_SH, OFFIS_DTK_IMPLEMENTATION_VERSION_NAME);
        put.text(DCM_SOPInstanceUID, EVR_UI, uid);
        describeSeries(put, layout_.series);
        describeSlice(put);

        std::vector<Uint16> cells(layout_.image.cells());
        const auto store = [slope = slope()](double hu) {
            return static_cast<Uint16>(static_cast<std::int16_t>(std::lround(hu / slope)));
        };
        std::visit([&](auto all) { std::ranges::transform(all, cells.begin(), store); }, view);
        put.require(data.putAndInsertUint16Array(DcmTag(DCM_PixelData, EVR_OW), cells.data(), cells.size()));

        constexpr std::size_t roomForTags = 16'384;
        std::string bytes(2 * cells.size() + roomForTags, '\0');
        DcmOutputBufferStream stream(bytes.data(), std::ssize(bytes));
        whole.transferInit();
        put.require(whole.write(stream, EXS_LittleEndianExplicit, EET_ExplicitLength, nullptr, EGL_recalcGL,
                                EPD_noChange, 0, 0, 0, EWM_fileformat));
        whole.transferEnd();
        file_.write(std::string_view(bytes).substr(0, stream.tell()));
    }

private:
    /// A step is 1 HU, unless some value would not fit in 16 bits.
    double slope() const {
        const double largest = std::max({-layout_.window.black, layout_.window.white, 1.0});
        return largest <= 32'767 ? 1 : std::ceil(largest / 32'760);
    }

    void describeSlice(const Elements& put) const {
        const ImageSize& image = layout_.image;
        const gpu::Vec3 firstMm =
            layout_.centerMm + gpu::Vec3(image.cellWidthMm, image.cellHeightMm, layout_.stepMm) *
                                   (gpu::Vec3(0, 0, layout_.firstImage) -
                                    gpu::Vec3(image.columns - 1, image.rows - 1, layout_.slices - 1) / 2.0);
        put.text(DCM_InstanceNumber, EVR_IS, std::to_string(layout_.firstImage + 1));
        put.decimals(DCM_ImagePositionPatient, {firstMm.x, firstMm.y, firstMm.z});
        put.decimals(DCM_ImageOrientationPatient, {1, 0, 0, 0, 1, 0});
        put.decimals(DCM_SliceLocation, {firstMm.z});
        put.decimals(DCM_SliceThickness, {layout_.stepMm});
        put.decimals(DCM_PixelSpacing, {image.cellHeightMm, image.cellWidthMm});
        put.text(DCM_PhotometricInterpretation, EVR_CS, "MONOCHROME2");
        for (const auto& [key, value] : {std::pair(DCM_SamplesPerPixel, 1),
                                         {DCM_Rows, image.rows},
                                         {DCM_Columns, image.columns},
                                         {DCM_BitsAllocated, 16},
                                         {DCM_BitsStored, 16},
                                         {DCM_HighBit, 15},
                                         {DCM_PixelRepresentation, 1}})
            put.count(key, value);
        put.decimals(DCM_RescaleIntercept, {0});
        put.decimals(DCM_RescaleSlope, {slope()});
        put.text(DCM_RescaleType, EVR_LO, "HU");
        put.decimals(DCM_WindowCenter, {0});
        put.decimals(DCM_WindowWidth, {400});
    }

    AtomicFile& file_;
    StackLayout layout_;
};

}  // namespace

CtSeries newSeriesOf(const CtStudy& study) {
    // Our own errors say all that it could.
    OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
    OFString date, time;
    DcmDate::getCurrentDate(date);
    DcmTime::getCurrentTime(time);
    // A study has one date, so each day has its own.
    return {study.phantomName,
            study.tubeKv,
            study.isReconstructed,
            fmt::format("2.25.{}{:020}", date.c_str(), study.digest),
            fmt::format("2.25.1{:020}", study.digest),
            uidOf(OFUUID()),
            {date.data(), date.size()},
            {time.data(), time.size()}};
}

std::unique_ptr<StackWriter> openDicom(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<DicomWriter>(file, layout);
}

}  // namespace phantomscope::app
