#include "storage/aws_http_client.hpp"

#include <aws/core/http/curl/CurlHttpClient.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <mutex>

namespace finetooth {
namespace {

/// libcurl's own bundle, else the system's: in a wheel, it cannot know which system it is on.
const char* default_bundle(const char* built_in) {
  for (const char* file :
       {built_in, "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    if (file != nullptr && ::access(file, R_OK) == 0) return file;
  }
  return nullptr;
}

/// The trusted certificates, parsed once. libcurl would spend 5 ms on them for each connection.
class Authorities {
 public:
  /// Empty: the default bundle.
  explicit Authorities(std::string bundle) : bundle_(std::move(bundle)) {}

  /// Null if they cannot be read.
  X509_STORE* store() {
    std::call_once(loaded_, [&] {
      const curl_version_info_data* curl = curl_version_info(CURLVERSION_NOW);
      const char* file = bundle_.empty() ? default_bundle(curl->cainfo) : bundle_.c_str();
      const char* folder = bundle_.empty() ? curl->capath : nullptr;
      store_.reset(X509_STORE_new());
      if (!store_ || X509_STORE_load_locations(store_.get(), file, folder) != 1)
        return store_.reset();
      // As libcurl does: a bundle may hold an intermediate certificate without its root.
      X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN);
    });
    return store_.get();
  }

 private:
  std::string bundle_;
  std::once_flag loaded_;
  std::unique_ptr<X509_STORE, void (*)(X509_STORE*)> store_{nullptr, X509_STORE_free};
};

class StoppableHttpClient final : public Aws::Http::CurlHttpClient {
 public:
  StoppableHttpClient(const Aws::Client::ClientConfiguration& configuration, StopSwitch& stop)
      : CurlHttpClient(configuration), stop_(&stop), authorities_(configuration.caFile) {}

 private:
  void OverrideOptionsOnConnectionHandle(CURL* handle) const override {
    constexpr long receive_buffer = 256 << 10;
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, receive_buffer);
    // "a/../b" is a key like any other.
    curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, &on_open);
    curl_easy_setopt(handle, CURLOPT_SOCKOPTDATA, stop_);
    curl_easy_setopt(handle, CURLOPT_CLOSESOCKETFUNCTION, &on_close);
    curl_easy_setopt(handle, CURLOPT_CLOSESOCKETDATA, stop_);
    // For the time before there is a socket.
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &on_progress);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, stop_);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, &authorities_);
    if (curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, &on_handshake) == CURLE_OK) {
      curl_easy_setopt(handle, CURLOPT_CAINFO, nullptr);
      curl_easy_setopt(handle, CURLOPT_CAPATH, nullptr);
    }
  }

  static int on_open(void* stop, curl_socket_t socket, curlsocktype /*purpose*/) {
    const bool go_on = static_cast<StopSwitch*>(stop)->watch_socket(socket);
    return go_on ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
  }
  static int on_close(void* stop, curl_socket_t socket) {
    static_cast<StopSwitch*>(stop)->close_socket(socket);
    return 0;
  }
  static int on_progress(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<StopSwitch*>(stop)->stopped() ? 1 : 0;
  }
  static CURLcode on_handshake(CURL* /*handle*/, void* context, void* authorities) {
    X509_STORE* store = static_cast<Authorities*>(authorities)->store();
    if (store == nullptr) return CURLE_SSL_CACERT_BADFILE;
    SSL_CTX_set1_cert_store(static_cast<SSL_CTX*>(context), store);
    return CURLE_OK;
  }

  StopSwitch* stop_;
  mutable Authorities authorities_;
};

}  // namespace

void replace_http_client(const std::shared_ptr<Aws::Http::HttpClient>& http_client,
                         const Aws::Client::ClientConfiguration& configuration, StopSwitch& stop) {
  const_cast<std::shared_ptr<Aws::Http::HttpClient>&>(http_client) =
      std::make_shared<StoppableHttpClient>(configuration, stop);
}

}  // namespace finetooth
