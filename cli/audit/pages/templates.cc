#include "cli/audit/pages/templates.h"

#include "cli/io/html.h"
#include "dossier_chart.h"
#include "dossier_page.h"
#include "dossier_sign.h"
#include "dossier_style.h"
#include "dossier_watch.h"
#include "summary_page.h"

namespace reprise::cli::pages {

std::string render_dossier(const Json& values) {
  return render_html(kDossierPage, values,
                     {{"dossier-chart", kDossierChart},
                      {"dossier-sign", kDossierSign},
                      {"dossier-style", kDossierStyle},
                      {"dossier-watch", kDossierWatch}});
}

std::string render_summary(const Json& values) { return render_html(kSummaryPage, values); }

}  // namespace reprise::cli::pages
